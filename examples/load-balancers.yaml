# One ALB shared by two applications. docs/load-balancer.md lists the other settings.
apiVersion: elbv2.aws.windlass.dev/v1beta1
kind: LoadBalancer
metadata:
  name: admin # the name in AWS, unless crossplane.io/external-name gives another
spec:
  forProvider:
    region: ap-northeast-2
    type: application # application (default) | network
    scheme: internet-facing # internal (default) | internet-facing
    vpcId: default # the subnets are discovered once
    attributes: {idle_timeout.timeout_seconds: "120"} # AWS's own keys, each managed alone
    tags: {team: platform}
    targetGroups:
      - name: jenkins # local to this object; the AWS name is derived, unless externalName gives one
        protocol: HTTP
        port: 8080
        targetType: ip # ip (default) | instance
        healthCheck: {path: /login, intervalSeconds: 15, successCodes: "200"}
        attributes: {deregistration_delay.timeout_seconds: "30"}
        targets: [{id: 172.31.0.10}, {id: 172.31.16.10, port: 8081}] # left out: someone else registers them
      - {name: argocd, protocol: HTTP, port: 8080}
      - {name: argocd-canary, protocol: HTTP, port: 8080}
    listeners:
      - port: 80
        protocol: HTTP # with HTTPS or TLS: certificateArns (the first is the default), sslPolicy
        defaultAction:
          fixedResponse: {statusCode: 404, contentType: text/plain, body: no such page}
        rules: # the first match wins; Windlass assigns the priorities
          - match: {paths: [/jenkins, /jenkins/*]} # also hosts, methods, headers, queries, sourceIps
            action:
              forward: {targetGroups: [{name: jenkins}]}
          - match: {hosts: [admin.example.com], paths: [/argocd, /argocd/*]}
            action:
              forward: {targetGroups: [{name: argocd, weight: 90}, {name: argocd-canary, weight: 10}]}
          - match: {paths: [/ci]}
            action:
              redirect: {path: /jenkins, statusCode: 301} # also protocol, host, port, query
---
# An NLB whose targets someone else registers.
apiVersion: elbv2.aws.windlass.dev/v1beta1
kind: LoadBalancer
metadata:
  name: edge
spec:
  forProvider:
    region: ap-northeast-2
    type: network
    scheme: internet-facing
    vpcId: default
    targetGroups:
      - {name: https, protocol: TCP, port: 443}
    listeners:
      - port: 443
        protocol: TCP
        defaultAction:
          forward: {targetGroups: [{name: https}]}
