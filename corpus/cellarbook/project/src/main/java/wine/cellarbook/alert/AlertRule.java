package wine.cellarbook.alert;

/** A condition on a lab panel that the winery wants to hear about. */
record AlertRule(String id, String title, String formula) {}
