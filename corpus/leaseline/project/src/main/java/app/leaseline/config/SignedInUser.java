package app.leaseline.config;

import app.leaseline.domain.Account;
import java.util.List;
import org.springframework.security.core.userdetails.User;

/** The session's principal. Whether someone is a landlord or a tenant depends on the lease, so it has no roles. */
public class SignedInUser extends User {

    private final long id;

    public SignedInUser(Account account) {
        super(account.email(), account.passwordHash(), List.of());
        this.id = account.id();
    }

    public long id() {
        return id;
    }
}
