<#import "layout.ftlh" as ui>
<@ui.page "Rents asked nearby">
  <#list rents as rent>
    <p>${rent.title}, ${rent.bedrooms} bed: £${rent.monthlyRent} a month</p>
  <#else>
    <p>No similar homes are on offer in this neighbourhood.</p>
  </#list>
</@ui.page>
