package app.leaseline.service;

import app.leaseline.domain.Lease;
import app.leaseline.domain.Notice;
import app.leaseline.repository.NoticeRepository;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;

@Service
public class NoticeService {

    private final NoticeRepository notices;
    private final LeaseService leases;
    private final MailMerge mailMerge;

    public NoticeService(NoticeRepository notices, LeaseService leases, MailMerge mailMerge) {
        this.notices = notices;
        this.leases = leases;
        this.mailMerge = mailMerge;
    }

    public List<Notice> sentUnder(Lease lease) {
        return notices.findByLeaseIdOrderByIdDesc(lease.getId());
    }

    public void send(Lease lease, String wording) {
        leases.requireActive(lease);
        LeaseService.Summary summary = leases.summarise(lease);
        LocalDate today = LocalDate.now();
        Map<String, String> fields = Map.of(
                "tenant", summary.tenant(),
                "landlord", summary.landlord(),
                "home", summary.home(),
                "rent", "£" + lease.getMonthlyRent(),
                "today", today.toString());
        String body = mailMerge.fill(wording, fields);
        if (body.length() > 20_000) {
            throw new Refusal("That notice is too long.");
        }
        notices.save(new Notice(null, lease.getId(), today, body));
    }
}
