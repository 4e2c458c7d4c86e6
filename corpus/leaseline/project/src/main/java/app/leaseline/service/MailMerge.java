package app.leaseline.service;

import freemarker.template.Configuration;
import freemarker.template.Template;
import freemarker.template.TemplateException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Fills the placeholders of a plain-text letter. */
@Component
public class MailMerge {

    private final Configuration configuration = new Configuration(Configuration.VERSION_2_3_32);

    public String fill(String wording, Map<String, String> fields) {
        StringWriter letter = new StringWriter();
        try {
            Template template = new Template("letter", wording, configuration);
            template.process(fields, letter);
        } catch (IOException | TemplateException e) {
            throw new Refusal("Check the placeholders in your notice.");
        }
        return letter.toString();
    }
}
