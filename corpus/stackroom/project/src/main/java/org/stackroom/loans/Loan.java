package org.stackroom.loans;

import java.time.LocalDate;

public record Loan(
        long id, long memberId, String fullName, String address, String title,
        LocalDate borrowedOn, LocalDate dueOn, LocalDate returnedOn, int renewals) {

    public boolean open() {
        return returnedOn == null;
    }

    public boolean overdue() {
        return open() && dueOn.isBefore(LocalDate.now());
    }
}
