"""The odds of any rule: by walking every branch, by chaining steps, or by simulation."""
