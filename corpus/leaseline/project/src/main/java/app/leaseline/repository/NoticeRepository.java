package app.leaseline.repository;

import app.leaseline.domain.Notice;
import java.util.List;
import org.springframework.data.repository.CrudRepository;

public interface NoticeRepository extends CrudRepository<Notice, Long> {

    List<Notice> findByLeaseIdOrderByIdDesc(long leaseId);
}
