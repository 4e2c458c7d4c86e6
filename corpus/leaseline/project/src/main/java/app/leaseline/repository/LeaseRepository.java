package app.leaseline.repository;

import app.leaseline.domain.Lease;
import java.util.List;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.repository.CrudRepository;

public interface LeaseRepository extends CrudRepository<Lease, Long> {

    @Query("SELECT * FROM lease WHERE :accountId IN (landlord_id, tenant_id) ORDER BY id DESC")
    List<Lease> findByParty(long accountId);

    boolean existsByListingIdAndTenantIdAndStatus(long listingId, long tenantId, Lease.Status status);
}
