<#import "layout.ftlh" as ui>
<@ui.page "Sign in">
  <#if failed><p class="problem">That email and password do not match.</p></#if>
  <@ui.form "/login" "Sign in">
    <label>Email <input type="email" name="email" required></label>
    <label>Password <input type="password" name="password" required></label>
  </@ui.form>
  <h2>New here?</h2>
  <@ui.form "/register" "Create account">
    <label>Full name <input name="fullName" maxlength="80" required></label>
    <label>Email <input type="email" name="email" required></label>
    <label>Password <input type="password" name="password" minlength="10" required></label>
  </@ui.form>
</@ui.page>
