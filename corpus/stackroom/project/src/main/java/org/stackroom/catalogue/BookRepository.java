package org.stackroom.catalogue;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Repository;

@Repository
public class BookRepository {

    private static final RowMapper<Book> BOOK = DataClassRowMapper.newInstance(Book.class);

    private final JdbcTemplate jdbc;

    BookRepository(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public List<Book> all() {
        return jdbc.query("SELECT * FROM stock ORDER BY title", BOOK);
    }

    public Optional<Book> find(long id) {
        return jdbc.query("SELECT * FROM stock WHERE id = ?", BOOK, id).stream().findFirst();
    }

    List<Book> search(BookSearch search) {
        Criteria criteria = new Criteria()
                .atLeast("available", search.inStock() ? 1 : 0)
                .contains("title || ' ' || author", search.words())
                .oneOf("subject", search.subjects());
        String sql = "SELECT * FROM stock" + criteria.toSql() + " ORDER BY title LIMIT 200";
        return jdbc.query(sql, BOOK, criteria.arguments());
    }

    List<String> subjects() {
        return jdbc.queryForList("SELECT DISTINCT subject FROM books ORDER BY subject", String.class);
    }
}
