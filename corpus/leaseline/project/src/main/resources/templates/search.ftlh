<#import "layout.ftlh" as ui>
<@ui.page "Homes to let">
  <form>
    <input name="q" value="${q}" maxlength="60" placeholder="Area or keyword">
    <input type="number" name="maxRent" value="${maxRent!}" placeholder="Highest rent">
    <select name="sort">
      <#list ["newest", "cheapest", "largest"] as option>
        <option<#if option == sort> selected</#if>>${option}</option>
      </#list>
    </select>
    <button>Search</button>
  </form>
  <#list matches as match>
    <h2><a href="/homes/${match.listing.id}">${match.listing.title}</a></h2>
    <p>${match.listing.neighbourhood} · ${match.listing.bedrooms} bed · £${match.listing.monthlyRent} a month</p>
    <p>${match.excerpt}</p>
  <#else>
    <p>No homes match.</p>
  </#list>
</@ui.page>
