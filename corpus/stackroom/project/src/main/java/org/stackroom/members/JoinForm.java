package org.stackroom.members;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;

public record JoinForm(
        @NotNull @Pattern(regexp = "[a-z0-9]{3,40}", message = "use 3 to 40 small letters and digits") String username,
        @NotNull @Size(min = 10, max = 64) String password,
        @NotBlank @Size(max = 100) String fullName,
        @NotBlank @Size(max = 200) String address) {
}
