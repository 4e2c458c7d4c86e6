package app.leaseline.domain;

import org.springframework.data.annotation.Id;

public record Account(@Id Long id, String email, String fullName, String passwordHash) {}
