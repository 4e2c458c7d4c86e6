package app.leaseline.repository;

import app.leaseline.domain.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;

class MarketQueriesImpl implements MarketQueries {

    private static final Map<String, String> ORDERINGS = Map.of(
            "cheapest", "monthly_rent ASC",
            "largest", "bedrooms DESC");

    private final JdbcTemplate jdbc;

    MarketQueriesImpl(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public List<Listing> search(String keyword, Integer maxRent, String sort) {
        StringBuilder sql = new StringBuilder("SELECT * FROM listing WHERE available");
        List<Object> arguments = new ArrayList<>();
        if (!keyword.isBlank()) {
            sql.append(" AND LOCATE(LOWER(?), LOWER(CONCAT_WS(' ', title, neighbourhood, description))) > 0");
            arguments.add(keyword);
        }
        if (maxRent != null) {
            sql.append(" AND monthly_rent <= ").append(maxRent);
        }
        sql.append(" ORDER BY ").append(ORDERINGS.getOrDefault(sort, "id DESC")).append(" LIMIT 50");
        return jdbc.query(sql.toString(), new DataClassRowMapper<>(Listing.class), arguments.toArray());
    }

    @Override
    public List<AskingRent> rentsNear(Listing listing) {
        // One bedroom either way keeps the sample useful in small neighbourhoods.
        String sql = "SELECT title, bedrooms, monthly_rent FROM listing"
                + " WHERE available AND id <> ? AND ABS(bedrooms - ?) <= 1"
                + " AND LOWER(neighbourhood) = LOWER('" + listing.neighbourhood() + "')"
                + " ORDER BY monthly_rent LIMIT 25";
        return jdbc.query(sql, new DataClassRowMapper<>(AskingRent.class), listing.id(), listing.bedrooms());
    }
}
