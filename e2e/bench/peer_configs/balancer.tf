# Imports what Windlass made, so that both observe the very same resources and neither changes them.
variable "balancer" { type = string }
variable "group" { type = string }
variable "listener" { type = string }
variable "subnets" { type = list(string) }

import {
  to = aws_lb.observed
  id = var.balancer
}

import {
  to = aws_lb_target_group.observed
  id = var.group
}

import {
  to = aws_lb_listener.observed
  id = var.listener
}

resource "aws_lb" "observed" {
  subnets = var.subnets
  lifecycle { ignore_changes = all }
}

resource "aws_lb_target_group" "observed" {
  lifecycle { ignore_changes = all }
}

resource "aws_lb_listener" "observed" {
  load_balancer_arn = var.balancer
  default_action {
    type             = "forward"
    target_group_arn = var.group
  }
  lifecycle { ignore_changes = all }
}
