package matchday.http;

import io.javalin.security.RouteRole;

/** Who may use a route. One that names no role is public, and every account is a captain's. */
public enum Role implements RouteRole {
  CAPTAIN,
  SECRETARY
}
