package wine.cellarbook.lab;

import jakarta.validation.constraints.*;
import java.time.LocalDate;

/** One sample's analysis. Acidity is in g/L, free SO2 in mg/L and alcohol in percent by volume. */
public record Panel(
    @NotNull LocalDate sampledOn,
    @Min(2) @Max(5) double ph,
    @Min(0) @Max(30) double acidity,
    @Min(0) @Max(400) double freeSo2,
    @Min(0) @Max(25) double alcohol) {}
