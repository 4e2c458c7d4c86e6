package org.stackroom.reviews;

import java.util.List;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

@Repository
public class ReviewRepository {

    private final JdbcTemplate jdbc;

    ReviewRepository(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public List<Review> forBook(long bookId) {
        return jdbc.query("""
                SELECT m.username, r.stars, r.body, r.written_on
                FROM reviews r JOIN members m ON m.id = r.member_id
                WHERE r.book_id = ? ORDER BY r.written_on DESC LIMIT 50
                """, DataClassRowMapper.newInstance(Review.class), bookId);
    }

    /** A member has one review of each book, so a second replaces the first. */
    void save(long bookId, long memberId, int stars, String body) {
        jdbc.update("MERGE INTO reviews VALUES (?, ?, ?, ?, CURRENT_DATE)", bookId, memberId, stars, body);
    }
}
