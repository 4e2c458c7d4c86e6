cellarbook:
  home: ${CELLARBOOK_HOME:./var}
  lab-hosts: ${CELLARBOOK_LAB_HOSTS:results.lab.example}

server:
  address: 127.0.0.1
  port: ${CELLARBOOK_PORT:8090}

spring:
  datasource.url: jdbc:h2:file:${cellarbook.home}/db/cellarbook
  sql.init.mode: always
  mvc.problemdetails.enabled: true
  servlet.multipart.max-file-size: 5MB

mybatis:
  mapper-locations: classpath:mappers/*.xml
  configuration:
    map-underscore-to-camel-case: true
    arg-name-based-constructor-auto-mapping: true
