package app.leaseline.service;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.web.util.HtmlUtils;

/** Presents the free text of a listing. */
public final class Descriptions {

    private static final Pattern BOLD = Pattern.compile("\\*\\*([^*\\n]{1,200})\\*\\*");
    private static final int LEAD_IN = 40;
    private static final int EXCERPT_LENGTH = 160;

    private Descriptions() {}

    public static String toHtml(String description) {
        StringBuilder html = new StringBuilder();
        for (String paragraph : description.replace("\r", "").split("\n\n")) {
            String text = HtmlUtils.htmlEscape(paragraph);
            html.append("<p>").append(BOLD.matcher(text).replaceAll("<strong>$1</strong>")).append("</p>");
        }
        return html.toString();
    }

    /** A line or two from around the first mention of the keyword, or from the start if there is none. */
    public static String excerpt(String description, String keyword) {
        String text = description.replace("**", "");
        Matcher mention = Pattern.compile(keyword, Pattern.LITERAL | Pattern.CASE_INSENSITIVE).matcher(text);
        int start = mention.find() ? Math.max(0, mention.start() - LEAD_IN) : 0;
        int end = Math.min(text.length(), start + EXCERPT_LENGTH);
        return (start > 0 ? "…" : "") + text.substring(start, end) + (end < text.length() ? "…" : "");
    }
}
