package app.leaseline.service;

import org.springframework.http.HttpStatus;

/** A request that cannot be carried out, with a reason written for the user. */
public class Refusal extends RuntimeException {

    private final HttpStatus status;

    public Refusal(String reason) {
        this(HttpStatus.UNPROCESSABLE_ENTITY, reason);
    }

    private Refusal(HttpStatus status, String reason) {
        super(reason);
        this.status = status;
    }

    public static Refusal notFound() {
        return new Refusal(HttpStatus.NOT_FOUND, "We could not find that.");
    }

    public HttpStatus status() {
        return status;
    }
}
