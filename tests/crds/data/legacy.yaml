# What servers before 1.22 took.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: relics.old.example.com}
spec:
  group: old.example.com
  version: v1
  names: {kind: Relic, plural: relics}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            maxAge: {type: integer}
            port: {oneOf: [{type: string}, {type: integer}]}
          allOf:
            - properties: {ownerName: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: ruins.old.example.com}
spec:
  group: old.example.com
  names: {kind: Ruin, plural: ruins}
  versions:
    - {name: v1, served: true, storage: true}
    - {name: v2, served: true, storage: false}
