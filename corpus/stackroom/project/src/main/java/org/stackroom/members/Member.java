package org.stackroom.members;

import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;

/** The signed-in holder of a library card. */
public class Member extends User {

    private final long id;
    private final boolean librarian;

    Member(long id, String username, String passwordHash, boolean librarian) {
        super(username, passwordHash, AuthorityUtils.createAuthorityList(librarian ? "ROLE_LIBRARIAN" : "ROLE_MEMBER"));
        this.id = id;
        this.librarian = librarian;
    }

    public long getId() {
        return id;
    }

    public boolean isLibrarian() {
        return librarian;
    }
}
