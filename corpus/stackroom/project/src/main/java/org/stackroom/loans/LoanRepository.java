package org.stackroom.loans;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Repository;

@Repository
class LoanRepository {

    private static final RowMapper<Loan> LOAN = DataClassRowMapper.newInstance(Loan.class);
    private static final Map<String, String> COLUMNS =
            Map.of("title", "title", "due", "due_on", "borrowed", "borrowed_on");

    private final JdbcTemplate jdbc;

    LoanRepository(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    List<Loan> forMember(long memberId, String sort) {
        String order = COLUMNS.getOrDefault(sort, "due_on");
        return jdbc.query("SELECT * FROM ledger WHERE member_id = ? ORDER BY " + order + ", id", LOAN, memberId);
    }

    List<Loan> outstanding() {
        return jdbc.query("SELECT * FROM ledger WHERE returned_on IS NULL ORDER BY due_on", LOAN);
    }

    Optional<Loan> find(long id) {
        return jdbc.query("SELECT * FROM ledger WHERE id = ?", LOAN, id).stream().findFirst();
    }

    /** Holds the member's row and the book's until the transaction ends, so that counts stay true. */
    void lock(long memberId, long bookId) {
        jdbc.queryForList("SELECT id FROM members WHERE id = ? FOR UPDATE", memberId);
        jdbc.queryForList("SELECT id FROM books WHERE id = ? FOR UPDATE", bookId);
    }

    void add(long memberId, long bookId, LocalDate dueOn) {
        jdbc.update("INSERT INTO loans (member_id, book_id, due_on) VALUES (?, ?, ?)", memberId, bookId, dueOn);
    }

    void extend(long id, LocalDate dueOn, int renewals) {
        jdbc.update("UPDATE loans SET due_on = ?, renewals = ? WHERE id = ?", dueOn, renewals, id);
    }

    void close(long id) {
        jdbc.update("UPDATE loans SET returned_on = CURRENT_DATE WHERE id = ? AND returned_on IS NULL", id);
    }
}
