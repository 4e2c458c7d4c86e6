package app.leaseline.service;

import app.leaseline.domain.Lease;
import app.leaseline.domain.Repair;
import app.leaseline.repository.RepairRepository;
import java.time.LocalDate;
import java.util.List;
import org.springframework.stereotype.Service;

@Service
public class RepairService {

    public record JobSheet(LeaseService.Summary tenancy, Repair repair) {}

    private final RepairRepository repairs;
    private final LeaseService leases;

    public RepairService(RepairRepository repairs, LeaseService leases) {
        this.repairs = repairs;
        this.leases = leases;
    }

    public List<Repair> reportedUnder(Lease lease) {
        return repairs.findByLeaseIdOrderByIdDesc(lease.getId());
    }

    public Repair report(long leaseId, long accountId, String summary, String accessNotes) {
        Lease lease = leases.asParty(leaseId, accountId);
        leases.requireActive(lease);
        return repairs.save(new Repair(null, lease.getId(), summary, accessNotes, LocalDate.now(), null));
    }

    /** What a contractor needs to do the job. */
    public JobSheet jobSheet(long leaseId, long repairId, long accountId) {
        Lease lease = leases.asParty(leaseId, accountId);
        Repair repair = repairs.findById(repairId).orElseThrow(Refusal::notFound);
        return new JobSheet(leases.summarise(lease), repair);
    }

    /** Records today as the day the work was done, unless a day is already recorded. */
    public Repair complete(long repairId, long accountId) {
        Repair job = repairs.findById(repairId).orElseThrow(Refusal::notFound);
        leases.asLandlord(job.leaseId(), accountId);
        return job.doneOn() != null ? job : repairs.save(job.completed(LocalDate.now()));
    }
}
