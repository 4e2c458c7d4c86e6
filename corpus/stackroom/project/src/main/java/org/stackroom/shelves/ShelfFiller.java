package org.stackroom.shelves;

import java.util.List;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ExpressionParser;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.stereotype.Service;
import org.stackroom.catalogue.Book;
import org.stackroom.catalogue.BookRepository;

/** Tries a shelf's rule, such as {@code subject == 'Travel' and published < 1900}, on each title. */
@Service
class ShelfFiller {

    private final ExpressionParser parser = new SpelExpressionParser();
    private final BookRepository books;

    ShelfFiller(BookRepository books) {
        this.books = books;
    }

    List<Book> fill(Shelf shelf) {
        EvaluationContext context = new StandardEvaluationContext();
        Expression rule = parser.parseExpression(shelf.rule());
        return books.all().stream()
                .filter(book -> Boolean.TRUE.equals(rule.getValue(context, book, Boolean.class)))
                .toList();
    }
}
