package app.leaseline.repository;

import app.leaseline.domain.Repair;
import java.util.List;
import org.springframework.data.repository.CrudRepository;

public interface RepairRepository extends CrudRepository<Repair, Long> {

    List<Repair> findByLeaseIdOrderByIdDesc(long leaseId);
}
