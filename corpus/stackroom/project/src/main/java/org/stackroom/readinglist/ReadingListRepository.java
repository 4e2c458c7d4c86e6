package org.stackroom.readinglist;

import java.util.List;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.stackroom.catalogue.Book;

@Repository
class ReadingListRepository {

    private final JdbcTemplate jdbc;

    ReadingListRepository(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    List<Book> forMember(long memberId) {
        return jdbc.query(
                "SELECT s.* FROM stock s JOIN reading_list r ON r.book_id = s.id WHERE r.member_id = ? ORDER BY title",
                DataClassRowMapper.newInstance(Book.class), memberId);
    }

    /** Answers whether the library holds a title with this ISBN. */
    boolean add(long memberId, String isbn) {
        return jdbc.update("MERGE INTO reading_list SELECT ?, id FROM books WHERE isbn = ?", memberId, isbn) > 0;
    }

    void remove(long memberId, long bookId) {
        jdbc.update("DELETE FROM reading_list WHERE member_id = ? AND book_id = ?", memberId, bookId);
    }
}
