<#import "layout.ftlh" as ui>
<@ui.page "Leases">
  <#list tenancies as tenancy>
    <p>
      <a href="/leases/${tenancy.lease.id}">${tenancy.home}</a>,
      ${tenancy.landlord} to ${tenancy.tenant} (${tenancy.lease.status?lower_case})
    </p>
  <#else>
    <p>You have no leases or applications yet.</p>
  </#list>
</@ui.page>
