package org.stackroom.members;

import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.crypto.password.PasswordEncoder;

/** Opens the desk's account the first time the library starts with a password for it. */
@Configuration
class LibrarianSetup {

    @Bean
    InitializingBean librarianAccount(
            MemberRepository members, PasswordEncoder encoder, @Value("${stackroom.desk-password}") String password) {
        return () -> {
            if (!password.isBlank() && members.findByUsername("front-desk").isEmpty()) {
                members.add("front-desk", encoder.encode(password), "Front desk", "The library", true);
            }
        };
    }
}
