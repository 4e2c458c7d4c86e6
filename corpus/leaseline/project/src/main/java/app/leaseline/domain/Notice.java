package app.leaseline.domain;

import java.time.LocalDate;
import org.springframework.data.annotation.Id;

/** A letter from the landlord, kept as it read on the day it was sent. */
public record Notice(@Id Long id, long leaseId, LocalDate sentOn, String body) {}
