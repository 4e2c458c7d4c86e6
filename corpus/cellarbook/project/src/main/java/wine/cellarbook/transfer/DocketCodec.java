package wine.cellarbook.transfer;

import java.nio.charset.StandardCharsets;
import org.springframework.stereotype.Component;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import wine.cellarbook.Problems;

/** Dockets are YAML, so that a haulier can read a printed one. The first line says what kind of file it is. */
@Component
class DocketCodec {

  byte[] encode(Docket docket) {
    return new Yaml().dump(docket).getBytes(StandardCharsets.UTF_8);
  }

  Docket decode(byte[] content) {
    var options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setTagInspector(tag -> true);
    Object document;
    try {
      document = new Yaml(options).load(new String(content, StandardCharsets.UTF_8));
    } catch (YAMLException e) {
      throw Problems.badRequest("That file could not be read");
    }
    if (document instanceof Docket docket) {
      return docket;
    }
    throw Problems.badRequest("That file is not a docket");
  }
}
