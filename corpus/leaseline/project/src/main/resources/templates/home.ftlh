<#import "layout.ftlh" as ui>
<@ui.page listing.title>
  <p>${listing.neighbourhood} · ${listing.bedrooms} bed · £${listing.monthlyRent} a month</p>
  <article>${descriptionHtml?no_esc}</article>
  <@ui.form "/leases" "Apply">
    <input type="hidden" name="listingId" value="${listing.id}">
    <label>Moving in on <input type="date" name="startsOn" required></label>
  </@ui.form>
</@ui.page>
