package org.stackroom.reviews;

import java.util.regex.Pattern;

/** The markup of reviews: *emphasis*, line breaks, and {Another Title} for a link into the catalogue. */
final class ReviewMarkup {

    private static final Pattern EMPHASIS = Pattern.compile("\\*([^*{}\\n]{1,200})\\*");
    private static final Pattern TITLE = Pattern.compile("\\{([^{}<\\n]{1,200})}");

    private ReviewMarkup() {
    }

    static String render(String body) {
        String html = escape(body);
        html = EMPHASIS.matcher(html).replaceAll("<em>$1</em>");
        html = TITLE.matcher(html).replaceAll("<a class=\"title\" href=\"/?q=$1\">$1</a>");
        return html.replace("\n", "<br>");
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
