package org.stackroom.members;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.AuthenticationSuccessHandler;

/** Takes members back to the page they were reading, and otherwise to their own start page. */
class SignInSuccessHandler implements AuthenticationSuccessHandler {

    @Override
    public void onAuthenticationSuccess(
            HttpServletRequest request, HttpServletResponse response, Authentication authentication)
            throws IOException {
        String from = request.getParameter("from");
        Member member = (Member) authentication.getPrincipal();
        String startPage = member.isLibrarian() ? "/desk" : "/loans";

        String destination = isSitePath(from) ? from : startPage;
        response.sendRedirect(destination);
    }

    private static boolean isSitePath(String path) {
        return path != null && path.startsWith("/") && !path.contains("://");
    }
}
