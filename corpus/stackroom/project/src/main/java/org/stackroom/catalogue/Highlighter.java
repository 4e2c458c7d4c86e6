package org.stackroom.catalogue;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;
import org.springframework.web.util.HtmlUtils;

/** Marks the words of a search in the list of results. */
@Component
public class Highlighter {

    public String mark(String text, String words) {
        StringBuilder html = new StringBuilder();
        int done = 0;
        if (!words.isEmpty()) {
            Matcher match = Pattern.compile(words, Pattern.LITERAL | Pattern.CASE_INSENSITIVE).matcher(text);
            while (match.find()) {
                html.append(HtmlUtils.htmlEscape(text.substring(done, match.start())));
                html.append("<mark>").append(HtmlUtils.htmlEscape(match.group())).append("</mark>");
                done = match.end();
            }
        }
        return html.append(HtmlUtils.htmlEscape(text.substring(done))).toString();
    }

    public String summary(int count, String words) {
        String titles = count == 1 ? "1 title" : count + " titles";
        return words.isEmpty() ? titles : titles + " for " + mark(words, words);
    }
}
