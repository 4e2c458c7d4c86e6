<#import "layout.ftlh" as ui>
<@ui.page sheet.repair.summary>
  <p><a href="/leases/${sheet.tenancy.lease.id}">${sheet.tenancy.home}</a>, home of ${sheet.tenancy.tenant}</p>
  <p>Reported ${sheet.repair.reportedOn}<#if sheet.repair.doneOn??>, done ${sheet.repair.doneOn}</#if></p>
  <h2>Getting in</h2>
  <pre>${sheet.repair.accessNotes}</pre>
</@ui.page>
