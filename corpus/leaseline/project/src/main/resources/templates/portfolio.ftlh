<#import "layout.ftlh" as ui>
<@ui.page "My listings">
  <#list listings as listing>
    <p><a href="/portfolio/${listing.id}">${listing.title}</a> (${listing.available?then("on offer", "let")})</p>
  </#list>
  <h2>Add a home</h2>
  <@ui.form "/portfolio/import" "Fill in from portal">
    <label>Already advertised? <input type="url" name="address" placeholder="Address of the advert" required></label>
  </@ui.form>
  <@ui.form "/portfolio" "Publish"><@ui.listingFields draft/></@ui.form>
</@ui.page>
