package org.stackroom.loans;

import java.time.LocalDate;
import java.time.Period;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;
import org.stackroom.catalogue.Book;
import org.stackroom.catalogue.BookRepository;
import org.stackroom.members.Member;

/** The lending rules. Each action answers with the notice that the member is shown. */
@Service
class LoanService {

    private static final Period TERM = Period.ofWeeks(3);
    private static final int MAX_LOANS = 6;
    private static final int MAX_RENEWALS = 2;

    private final LoanRepository loans;
    private final BookRepository books;

    LoanService(LoanRepository loans, BookRepository books) {
        this.loans = loans;
        this.books = books;
    }

    @Transactional
    public String borrow(Member member, long bookId) {
        loans.lock(member.getId(), bookId);
        Book book = books.find(bookId).orElseThrow(LoanService::notFound);
        if (book.available() < 1) {
            return "Every copy is out at the moment.";
        }
        if (loans.forMember(member.getId(), "due").stream().filter(Loan::open).count() >= MAX_LOANS) {
            return "Please bring a book back first.";
        }
        loans.add(member.getId(), bookId, LocalDate.now().plus(TERM));
        return book.title() + " is waiting for you at the desk.";
    }

    public String renew(Member member, long loanId) {
        Loan loan = loans.find(loanId)
                .filter(found -> found.memberId() == member.getId())
                .orElseThrow(LoanService::notFound);
        if (!loan.open() || loan.overdue() || loan.renewals() >= MAX_RENEWALS) {
            return "This loan cannot be renewed.";
        }
        loans.extend(loanId, loan.dueOn().plus(TERM), loan.renewals() + 1);
        return "Renewed for three weeks.";
    }

    /** The loan behind a printable slip, whether or not the book has come back. */
    public Loan slip(long loanId) {
        return loans.find(loanId).orElseThrow(LoanService::notFound);
    }

    private static ResponseStatusException notFound() {
        return new ResponseStatusException(HttpStatus.NOT_FOUND);
    }
}
