<#macro page title>
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <title>${title} · Leaseline</title>
  <link rel="stylesheet" href="/site.css">
</head>
<body>
  <nav>
    <a href="/">Leaseline</a>
    <#if signedIn!false>
      <a href="/leases">Leases</a>
      <a href="/portfolio">My listings</a>
      <@form "/logout" "Sign out"/>
    <#elseif signedIn??>
      <a href="/login">Sign in</a>
    </#if>
  </nav>
  <h1>${title}</h1>
  <#nested>
</body>
</html>
</#macro>

<#macro form action button>
  <form method="post" action="${action}">
    <input type="hidden" name="_csrf" value="${csrfToken}">
    <#nested>
    <button>${button}</button>
  </form>
</#macro>

<#macro listingFields of>
  <label>Title <input name="title" value="${of.title!}" maxlength="120" required></label>
  <label>Neighbourhood <input name="neighbourhood" value="${of.neighbourhood!}" maxlength="120" required></label>
  <label>Bedrooms <input type="number" name="bedrooms" value="${of.bedrooms}" min="0" max="20" required></label>
  <label>Rent a month <input type="number" name="monthlyRent" value="${of.monthlyRent}" min="1" required></label>
  <label>Description <textarea name="description" maxlength="4000" required>${of.description!}</textarea></label>
</#macro>
