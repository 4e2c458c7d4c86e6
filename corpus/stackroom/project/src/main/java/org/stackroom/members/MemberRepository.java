package org.stackroom.members;

import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Repository;

@Repository
class MemberRepository {

    private static final RowMapper<Member> MEMBER = (row, number) -> new Member(
            row.getLong("id"), row.getString("username"), row.getString("password_hash"), row.getBoolean("librarian"));

    private final JdbcTemplate jdbc;

    MemberRepository(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    Optional<Member> findByUsername(String username) {
        return jdbc.query("SELECT * FROM members WHERE username = ?", MEMBER, username).stream().findFirst();
    }

    void add(String username, String passwordHash, String fullName, String address, boolean librarian) {
        jdbc.update(
                "INSERT INTO members (username, password_hash, full_name, address, librarian) VALUES (?, ?, ?, ?, ?)",
                username, passwordHash, fullName, address, librarian);
    }
}
