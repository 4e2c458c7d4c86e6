<#import "layout.ftlh" as ui>
<#assign lease = tenancy.lease, base = "/leases/${lease.id}", active = lease.status == "ACTIVE">
<#macro move to button>
  <@ui.form "${base}/status" button><input type="hidden" name="to" value="${to}"></@ui.form>
</#macro>
<@ui.page tenancy.home>
  <p>${tenancy.landlord} to ${tenancy.tenant}, from ${lease.startsOn} (${lease.status?lower_case})</p>
  <p>Rent: £${lease.monthlyRent} a month</p>
  <p>Occupants: ${lease.occupants}. Emergency contact: ${lease.emergencyContact}</p>
  <#if isLandlord && lease.status == "APPLIED">
    <@move "ACTIVE" "Accept"/>
    <@move "DECLINED" "Decline"/>
  <#elseif isLandlord && active>
    <@ui.form "${base}/rent" "Change rent"><input type="number" name="monthlyRent" min="1" required></@ui.form>
    <@move "ENDED" "End lease"/>
  <#elseif active>
    <p><a href="${base}/household">Update household details</a></p>
  </#if>

  <h2>Notices</h2>
  <#list notices as notice>
    <h3>${notice.sentOn}</h3>
    <pre>${notice.body}</pre>
  </#list>
  <#if isLandlord && active>
    <@ui.form "${base}/notices" "Send notice">
      <textarea name="wording" maxlength="4000" required><#noparse>Dear ${tenant},</#noparse></textarea>
    </@ui.form>
  </#if>

  <h2>Repairs</h2>
  <#list repairs as repair>
    <p><a href="${base}/repairs/${repair.id}">${repair.summary}</a> (${(repair.doneOn??)?then("done", "open")})</p>
    <#if isLandlord && !repair.doneOn??><@ui.form "/repairs/${repair.id}/done" "Mark done"/></#if>
  </#list>
  <#if active>
    <@ui.form "${base}/repairs" "Report">
      <label>What is wrong? <input name="summary" maxlength="160" required></label>
      <label>Getting in (key box, alarm, pets) <textarea name="accessNotes" maxlength="1000"></textarea></label>
    </@ui.form>
  </#if>
</@ui.page>
