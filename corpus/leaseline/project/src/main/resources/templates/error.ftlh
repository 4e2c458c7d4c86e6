<#import "layout.ftlh" as ui>
<@ui.page "That did not work">
  <p>${reason!"We could not carry out that request. Go back, check what you entered and try again."}</p>
</@ui.page>
