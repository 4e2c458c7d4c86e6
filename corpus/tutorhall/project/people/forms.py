from django import forms
from django.contrib.auth.forms import UserCreationForm

from .models import Member


class SignUpForm(UserCreationForm):
    class Meta:
        model = Member
        fields = ["username"]


class ProfileForm(forms.ModelForm):
    class Meta:
        model = Member
        fields = ["first_name", "last_name", "email", "study_group"]
