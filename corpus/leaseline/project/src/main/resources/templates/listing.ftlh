<#import "layout.ftlh" as ui>
<@ui.page listing.title>
  <p><a href="/portfolio/${listing.id}/rents">Compare rents nearby</a></p>
  <@ui.form "/portfolio/${listing.id}" "Save"><@ui.listingFields listing/></@ui.form>
</@ui.page>
