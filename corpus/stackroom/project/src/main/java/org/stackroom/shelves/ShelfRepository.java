package org.stackroom.shelves;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Repository;

@Repository
class ShelfRepository {

    private static final RowMapper<Shelf> SHELF = DataClassRowMapper.newInstance(Shelf.class);

    private final JdbcTemplate jdbc;

    ShelfRepository(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    List<Shelf> forMember(long memberId) {
        return jdbc.query("SELECT * FROM shelves WHERE member_id = ? ORDER BY name", SHELF, memberId);
    }

    Optional<Shelf> find(long memberId, long id) {
        return jdbc.query("SELECT * FROM shelves WHERE member_id = ? AND id = ?", SHELF, memberId, id)
                .stream().findFirst();
    }

    void add(long memberId, String name, String rule) {
        jdbc.update("INSERT INTO shelves (member_id, name, rule) VALUES (?, ?, ?)", memberId, name, rule);
    }

    void remove(long memberId, long id) {
        jdbc.update("DELETE FROM shelves WHERE member_id = ? AND id = ?", memberId, id);
    }
}
