package wine.cellarbook.batch;

import jakarta.validation.constraints.*;

/** A lot of wine that is made and tracked as one. */
public record Batch(String id, String name, String variety, int vintage, int litres, Stage stage) {

  /** In the order that a batch goes through them. */
  public enum Stage {
    FERMENTING,
    AGEING,
    BOTTLED
  }

  public record Details(
      @NotBlank String name, @NotBlank String variety, @Min(1900) @Max(2100) int vintage, @Min(1) int litres) {}
}
