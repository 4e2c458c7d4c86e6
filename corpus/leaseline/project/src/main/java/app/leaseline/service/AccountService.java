package app.leaseline.service;

import app.leaseline.domain.Account;
import app.leaseline.repository.AccountRepository;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Service;

@Service
public class AccountService {

    // Names are printed on notices, so they are words with the usual punctuation between them.
    private static final Pattern LEGAL_NAME = Pattern.compile("(\\p{L}+[ .'-]{0,2}){1,12}");

    private final AccountRepository accounts;
    private final PasswordEncoder encoder;

    public AccountService(AccountRepository accounts, PasswordEncoder encoder) {
        this.accounts = accounts;
        this.encoder = encoder;
    }

    public void register(String email, String fullName, String password) {
        String name = fullName.strip();
        if (!LEGAL_NAME.matcher(name).matches()) {
            throw new Refusal("Write your name as it should appear on a lease.");
        }
        if (password.getBytes(StandardCharsets.UTF_8).length > 72) {
            throw new Refusal("That password is too long.");
        }
        String address = email.toLowerCase(Locale.ROOT);
        if (accounts.findByEmail(address).isPresent()) {
            throw new Refusal("We could not create an account with those details.");
        }
        accounts.save(new Account(null, address, name, encoder.encode(password)));
    }

    public String nameOf(long accountId) {
        return accounts.findById(accountId).orElseThrow(Refusal::notFound).fullName();
    }
}
