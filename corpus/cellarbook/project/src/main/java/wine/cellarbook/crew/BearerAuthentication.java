package wine.cellarbook.crew;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Hands the token's holder to API handlers, as the request attribute {@code caller}. */
@Component
class BearerAuthentication implements HandlerInterceptor, WebMvcConfigurer {

  private static final String SCHEME = "Bearer ";

  private final Credentials credentials;

  BearerAuthentication(Credentials credentials) {
    this.credentials = credentials;
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this).addPathPatterns("/api/**").excludePathPatterns("/api/signup", "/api/tokens");
  }

  @Override
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
    Member caller = Optional.ofNullable(request.getHeader("Authorization"))
        .filter(header -> header.startsWith(SCHEME))
        .flatMap(header -> credentials.holderOf(header.substring(SCHEME.length())))
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.UNAUTHORIZED, "Send a valid bearer token"));
    request.setAttribute("caller", caller);
    return true;
  }
}
