package app.leaseline.domain;

import java.time.LocalDate;
import org.springframework.data.annotation.Id;

public record Repair(
        @Id Long id, long leaseId, String summary, String accessNotes, LocalDate reportedOn, LocalDate doneOn) {

    public Repair completed(LocalDate day) {
        return new Repair(id, leaseId, summary, accessNotes, reportedOn, day);
    }
}
