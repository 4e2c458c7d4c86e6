<#import "layout.ftlh" as ui>
<@ui.page "Household details">
  <@ui.form "/leases/${lease.id}/household" "Save">
    <label>Occupants <input type="number" name="occupants" value="${lease.occupants}" min="1" max="20"></label>
    <label>Emergency contact <input name="emergencyContact" value="${lease.emergencyContact}" maxlength="160"></label>
  </@ui.form>
</@ui.page>
