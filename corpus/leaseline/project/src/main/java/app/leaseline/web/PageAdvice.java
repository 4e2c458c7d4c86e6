package app.leaseline.web;

import app.leaseline.service.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.ui.Model;
import org.springframework.validation.BindException;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.servlet.ModelAndView;

/** What every page needs, and how a refused request is shown. */
@ControllerAdvice(basePackageClasses = PageAdvice.class)
public class PageAdvice {

    @ModelAttribute
    void layout(Model model, CsrfToken csrf, HttpServletRequest request) {
        model.addAttribute("csrfToken", csrf.getToken());
        model.addAttribute("signedIn", request.getUserPrincipal() != null);
    }

    @ExceptionHandler
    ModelAndView refused(Refusal refusal) {
        return new ModelAndView("error", Map.of("reason", refusal.getMessage()), refusal.status());
    }

    @ExceptionHandler
    ModelAndView invalid(BindException problem) {
        String fields = problem.getFieldErrors().stream()
                .map(FieldError::getField)
                .distinct()
                .collect(Collectors.joining(", "));
        return new ModelAndView("error", Map.of("reason", "Check these fields: " + fields), HttpStatus.BAD_REQUEST);
    }
}
